import { expect } from "vitest";

/** Checks that a reply is a problem document with this status and, if given, that it names the field and the cause. */
export function expectRefusal(reply, status, { code = undefined, path = undefined, cause = /\w/ } = {}) {
  expect(reply.status, reply.text).toBe(status);
  expect(reply.headers.get("content-type")).toBe("application/problem+json");
  expect(reply.json).toMatchObject({ status, code: code ?? expect.any(String), detail: expect.stringMatching(cause) });
  if (path !== undefined) expect(reply.json.errors).toContainEqual({ path, message: expect.stringMatching(cause) });
}
