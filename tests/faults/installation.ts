import { startPostgres } from "../support/postgres";
import { startService } from "../support/service";
import { startLink } from "./link";

/** A service with its own PostgreSQL server behind a link that can fail. `prepare` may name another database on it. */
export async function onOwnServer(onTestFinished, env = {}, prepare = async (_postgres) => "postgres") {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const link = await startLink(postgres.port);
  onTestFinished(() => link.close());
  const DATABASE_URL = `postgres://postgres@127.0.0.1:${link.port}/${await prepare(postgres)}`;
  const service = await startService({ env: { ...env, DATABASE_URL } });
  onTestFinished(() => service.stop("SIGKILL"));
  return { service, postgres, link };
}
