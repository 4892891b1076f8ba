// In a file of its own, so that its build runs beside the clone's.
import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { expectInstallable, repositoryForTest } from "./steps";

test("the package installs from a git URL", () => expectInstallable(`git+${pathToFileURL(repositoryForTest())}`));
