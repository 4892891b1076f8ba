"use client";

import { KeyRound, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { PagedView } from "@/components/data/paged-view";
import { usePages } from "@/components/data/use-read";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Table, TableActions, TableBody, TableCell, TableColumns, TableRow } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { KeyView } from "@/lib/accounts/keys";
import { NewKeyDialog, RevokeKeyDialog } from "./key-dialogs";

export function KeysTab({ isOperator }: { isOperator: boolean }): ReactNode {
  const t = useTranslations("settings.keys");
  const common = useTranslations("common");
  const query = usePages<KeyView>("/users/me/keys");
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<KeyView>();
  return (
    <Card
      flush
      title={t("title")}
      description={t("description")}
      actions={
        <Button variant="primary" onClick={() => setCreating(true)}>
          <Plus aria-hidden />
          {t("new")}
        </Button>
      }
    >
      <PagedView query={query} empty={<EmptyState icon={KeyRound} title={t("empty")} />}>
        {(keys) => (
          <Table label={t("title")}>
            <TableColumns names={[t("name"), t("scope"), t("createdAt"), t("lastUsed")]} actions />
            <TableBody>
              {keys.map((key) => (
                <TableRow key={key.id}>
                  <TableCell className="wrap-anywhere">
                    <p className="font-medium">{key.name}</p>
                    <code className="text-xs text-muted">telm_…{key.hint}</code>
                  </TableCell>
                  <TableCell label={t("scope")}>
                    <Badge>{t(`scopes.${key.scope}.name`)}</Badge>
                  </TableCell>
                  <TableCell label={t("createdAt")}>
                    <Time value={key.created_at} />
                  </TableCell>
                  <TableCell label={t("lastUsed")}>
                    {key.last_used_at ? <Time value={key.last_used_at} /> : common("never")}
                  </TableCell>
                  <TableActions>
                    <Button size="sm" variant="danger-outline" onClick={() => setRevoking(key)}>
                      {t("revoke")}
                    </Button>
                  </TableActions>
                </TableRow>
              ))}
            </TableBody>
          </Table>
        )}
      </PagedView>
      {creating && <NewKeyDialog isOperator={isOperator} onClose={() => setCreating(false)} />}
      {revoking && <RevokeKeyDialog apiKey={revoking} onClose={() => setRevoking(undefined)} />}
    </Card>
  );
}
