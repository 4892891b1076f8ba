import { createRescueLink } from "@/lib/accounts/forgot-password";
import { readSettings } from "@/lib/platform/settings";
import { openInstallation } from "./open";
import { explainBusyFolder, requireInstallation } from "./preconditions";

/** Prints a link, so that no password passes through the shell's history or the list of processes. */
export async function resetPassword(email: string | undefined): Promise<void> {
  const settings = readSettings(process.env);
  requireInstallation(settings);
  // Whoever runs this reads the link here, so it is not e-mailed.
  const service = await openInstallation({ ...settings, mail: undefined }).catch(explainBusyFolder);
  try {
    const link = await createRescueLink(service, email);
    console.log(`With the service running, open this one-time link within an hour to choose a password:\n  ${link}`);
  } finally {
    await service.close();
  }
}
