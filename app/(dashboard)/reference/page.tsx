import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { getService } from "@/app/_server/service";
import { callerOrSignIn } from "@/app/_server/session";
import type { ApiDocument } from "@/components/reference/document";
import { Reference } from "@/components/reference/reference";
import { openApiDocument } from "@/lib/api/openapi";

export const generateMetadata = pageTitle("receivers.reference.title");

export default async function ReferencePage(): Promise<ReactNode> {
  await callerOrSignIn();
  return <Reference api={openApiDocument(await getService()) as unknown as ApiDocument} />;
}
