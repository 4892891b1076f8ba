import { callerOrSignIn } from "@/app/_server/session";

export default async function Page(): Promise<null> {
  await callerOrSignIn();
  return null;
}
