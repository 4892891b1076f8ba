import Link from "next/link";
import { redirect } from "next/navigation";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { returnPath } from "@/app/_server/return-path";
import { getService } from "@/app/_server/service";
import { currentCaller } from "@/app/_server/session";
import { SignInForm } from "@/components/auth/sign-in-form";
import { CentredShell } from "@/components/shell/centred-shell";
import { Alert } from "@/components/ui/alert";
import { firstOperator } from "@/lib/accounts/first-operator";

export const generateMetadata = pageTitle("auth.title");

interface SignInPageProps {
  searchParams: Promise<{ next?: string | string[] }>;
}

export default async function SignInPage({ searchParams }: SignInPageProps): Promise<ReactNode> {
  const next = returnPath((await searchParams).next);
  if (await currentCaller()) redirect(next);
  const t = await getTranslations("auth");
  const operator = await firstOperator((await getService()).db);
  return (
    <CentredShell
      title={t("title")}
      footer={
        <Link href="/forgot-password" className="link">
          {t("forgot")}
        </Link>
      }
    >
      {operator.email === null && (
        <Alert title={t("unclaimed.title")} className="mb-5">
          {t("unclaimed.description")}
        </Alert>
      )}
      <SignInForm next={next} />
    </CentredShell>
  );
}
