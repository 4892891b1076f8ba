import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startService } from "./service";

/** Creating an embedded database takes seconds, so one is made here and each test's service starts from a copy. */
export default async function setup() {
  if (process.env.TEST_DATABASE_URL) return;
  const folder = mkdtempSync(join(tmpdir(), "telm-template-"));
  const service = await startService({ env: { TELM_DATA_DIR: folder } });
  await service.close();
  process.env.TEST_TEMPLATE_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
