import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { callerOrSignIn } from "@/app/_server/session";
import { EventsPage } from "@/components/events/events-page";

export const generateMetadata = pageTitle("events.title");

export default async function Page(): Promise<ReactNode> {
  await callerOrSignIn();
  return <EventsPage />;
}
