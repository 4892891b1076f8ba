import { redirect } from "next/navigation";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { getService } from "@/app/_server/service";
import { currentCaller } from "@/app/_server/session";
import { SignInForm } from "@/components/auth/sign-in-form";
import { CentredShell } from "@/components/shell/centred-shell";
import { Alert } from "@/components/ui/alert";
import { firstOperator } from "@/lib/accounts/first-operator";

export const generateMetadata = pageTitle("auth.title");

export default async function SignInPage(): Promise<ReactNode> {
  if (await currentCaller()) redirect("/");
  const t = await getTranslations("auth");
  const operator = await firstOperator((await getService()).db);
  return (
    <CentredShell title={t("title")}>
      {operator.email === null && (
        <Alert title={t("unclaimed.title")} className="mb-5">
          {t("unclaimed.description")}
        </Alert>
      )}
      <SignInForm />
    </CentredShell>
  );
}
