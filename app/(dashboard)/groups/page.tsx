import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { callerOrSignIn } from "@/app/_server/session";
import { GroupsPage } from "@/components/groups/groups-page";

export const generateMetadata = pageTitle("groups.title");

export default async function Page(): Promise<ReactNode> {
  const { role } = await callerOrSignIn();
  return <GroupsPage isOperator={role === "operator"} />;
}
