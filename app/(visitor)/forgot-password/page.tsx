import Link from "next/link";
import { getTranslations } from "next-intl/server";
import type { ReactNode } from "react";
import { pageTitle } from "@/app/_server/page-title";
import { getService } from "@/app/_server/service";
import { ForgotPasswordForm } from "@/components/auth/forgot-password-form";
import { CentredShell } from "@/components/shell/centred-shell";
import { Alert } from "@/components/ui/alert";
import { CodeBlock } from "@/components/ui/code-block";

export const generateMetadata = pageTitle("forgotPassword.title");

export default async function ForgotPasswordPage({
  searchParams,
}: {
  searchParams: Promise<{ sent?: string }>;
}): Promise<ReactNode> {
  const t = await getTranslations("forgotPassword");
  const canMail = (await getService()).settings.mail !== undefined;
  const sent = canMail && (await searchParams).sent !== undefined;
  const footer = (
    <Link href="/sign-in" className="link">
      {t("back")}
    </Link>
  );
  return (
    <CentredShell
      title={t("title")}
      description={sent ? undefined : t(canMail ? "description" : "noMail")}
      footer={footer}
    >
      {sent && (
        <Alert tone="success" title={t("sent.title")}>
          {t("sent.description")}
        </Alert>
      )}
      {canMail && !sent && <ForgotPasswordForm />}
      {!canMail && <CodeBlock label={t("command")} code="npx telm-webhooks reset-password" />}
    </CentredShell>
  );
}
