// What a user does to get the product and see it work.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { verify } from "@/lib/protocol/verify";
import { folderForTest, processForTest } from "../cli/process";
import { apiClient } from "../support/api";
import { createEndpoint, createGroup, joined, PASSWORD } from "../support/fixtures";
import { freePort } from "../support/ports";
import { receiverForTest } from "../support/scene";
import { OPERATOR_KEY } from "../support/service";

export const BUILD_MS = 800_000;
export const git = (cwd, ...args) => String(execFileSync("git", args, { cwd }));

/** A user's shell has none of what npm and the test runner have set. The registry's settings stay. */
const SHELL = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(PATH|HOME|TMPDIR|NODE_EXTRA_CA_CERTS)$|proxy$|^npm_config_(registry|cache|userconfig)$/i.test(name),
    ),
  ),
  PATH: process.env.PATH.replace(/[^:]*node_modules[^:]*:/g, ""),
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
  npm_config_update_notifier: "false",
};

/** A repository with one commit of the working tree's files, and so what a fresh clone holds. */
export function repositoryForTest() {
  const repository = folderForTest();
  const files = git(".", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
  git(repository, "init", "--quiet");
  git(repository, "add", ".");
  git(repository, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Test");
  return repository;
}

export async function run(cwd, command, ...args) {
  const running = processForTest(command, args, { cwd, env: SHELL });
  expect(await running.exited, running.stdout + running.stderr).toBe(0);
  return running;
}

export async function serve(cwd, command, ...args) {
  const port = await freePort();
  const env = { ...SHELL, PORT: port, TELM_OPERATOR_KEY: OPERATOR_KEY, TELM_ALLOW_NETWORKS: "127.0.0.0/8" };
  const running = processForTest(command, args, { cwd, env });
  await Promise.race([running.printed("is ready at", BUILD_MS), running.exited]);
  expect(running.stdout, running.stderr).toContain("is ready at");
  const url = `http://127.0.0.1:${port}`;
  return Object.assign(running, { url, operator: apiClient(url, OPERATOR_KEY) });
}

async function signedInCookie({ url, operator }) {
  const email = "admin@example.com";
  await operator.post("/users", { email, password: PASSWORD });
  const cookiesOf = ({ headers }) =>
    headers
      .getSetCookie()
      .map((cookie) => cookie.split(";")[0])
      .join("; ");
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await csrf.json()), email, password: PASSWORD });
  const init = { method: "POST", body, headers: { cookie: cookiesOf(csrf) }, redirect: "manual" };
  return cookiesOf(await fetch(`${url}/api/auth/callback/credentials`, init));
}

export async function expectWorking(service) {
  const headers = { cookie: await signedInCookie(service) };
  const page = await (await fetch(`${service.url}/endpoints`, { headers })).text();
  expect(page).toContain("<title>Endpoints");
  for (const kind of ["css", "js"]) {
    const [asset] = page.match(new RegExp(`/_next/static/[^"]+\\.${kind}`));
    expect((await fetch(service.url + asset)).status).toBe(200);
  }

  const receiver = await receiverForTest();
  const { secret } = await createEndpoint(service.operator, { url: receiver.url });
  await service.operator.post("/events", joined(await createGroup(service)));
  await expect.poll(() => receiver.requests.length).toBe(1);
  expect(verify(receiver.requests[0].raw, receiver.requests[0].headers, secret).type).toBe("user.joined");
}

export async function expectInstallable(source) {
  const folder = folderForTest();
  await run(folder, "npm", "install", "--prefix=.", source);
  const service = await serve(folder, "npx", "--no", "telm-webhooks");
  await expectWorking(service);
  expect(existsSync(join(folder, "data"))).toBe(true);
  service.child.kill("SIGTERM");
  await service.exited;
  expect(service.stdout + service.stderr).toContain("Stopping");

  writeFileSync(
    join(folder, "receiver.mts"),
    `import { verifyRequest } from "telm-webhooks/verify";
    export async function score(request: Request): Promise<number | undefined> {
      const event = await verifyRequest(request, "");
      // @ts-expect-error: a ping has no member
      event.data.user;
      return event.type === "message.suspicious" ? event.data.decision.score : undefined;
    }`,
  );
  const compiler = join(process.cwd(), "node_modules/typescript/bin/tsc");
  await run(folder, process.execPath, compiler, "--strict", "--module", "nodenext", "receiver.mts");
  await run(folder, process.execPath, "receiver.mjs");
}
