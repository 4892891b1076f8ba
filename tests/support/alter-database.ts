import { PGlite } from "@electric-sql/pglite";
import { runSql } from "./storage";

/** Runs SQL on a service's database. An embedded one has a single user, so its service is stopped meanwhile. */
export async function alterDatabase(service, statement) {
  if (service.env.DATABASE_URL) {
    await runSql(service.env.DATABASE_URL, statement);
    return;
  }
  await service.stop();
  const database = await PGlite.create(`${service.env.TELM_DATA_DIR}/postgres`);
  await database.exec(statement);
  await database.close();
  await service.start();
}
