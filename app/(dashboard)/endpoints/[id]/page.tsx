import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { getService } from "@/app/_server/service";
import { callerOrSignIn } from "@/app/_server/session";
import { EndpointPage } from "@/components/endpoints/endpoint-page";
import { getEndpoint } from "@/lib/endpoints/view";
import { AppError } from "@/lib/platform/errors";

export const generateMetadata = pageTitle("endpoints.one");

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const caller = await callerOrSignIn();
  const endpoint = await getEndpoint(await getService(), caller, (await params).id).catch((error: unknown) => {
    if (error instanceof AppError && error.code === "not_found") notFound();
    throw error;
  });
  return <EndpointPage initial={endpoint} />;
}
