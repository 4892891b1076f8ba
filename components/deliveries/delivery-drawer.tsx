import { ChevronDown, ChevronUp, RotateCw } from "lucide-react";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { replayDeliveryAction } from "@/app/(dashboard)/deliveries/actions";
import { useErrorText } from "@/components/data/form";
import { describeRefusal } from "@/components/data/problem-error";
import { useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Drawer } from "@/components/ui/drawer";
import { QueryView } from "@/components/ui/query-view";
import { toast } from "@/components/ui/toast-store";
import type { DeliveryView } from "@/lib/history/deliveries";
import { DeliveryDetails } from "./delivery-details";
import { LIVE_MS } from "./use-live-log";

const KEY_STEPS: Record<string, 1 | -1> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

function ReplayButton({ delivery: { id, status } }: { delivery: DeliveryView }): ReactNode {
  const t = useTranslations("deliveries.replay");
  const errorText = useErrorText();
  const [isAsking, setAsking] = useState(false);
  const replay = useAction(replayDeliveryAction, (replayed) =>
    toast.info(t(replayed.status === "held" ? "held" : "queued")),
  );

  function start(): void {
    setAsking(false);
    replay.mutate(id, { onError: (error) => toast.error(errorText(error)) });
  }

  return (
    <>
      <Button
        variant={status === "succeeded" ? "secondary" : "primary"}
        pending={replay.isPending}
        disabledReason={status === "held" ? t("held") : undefined}
        onClick={status === "succeeded" ? () => setAsking(true) : start}
      >
        <RotateCw aria-hidden />
        {t(status === "pending" ? "tryNow" : "one")}
      </Button>
      <ConfirmDialog
        open={isAsking}
        onClose={() => setAsking(false)}
        title={t("againTitle")}
        description={t("duplicateWarning")}
        confirmLabel={t("again")}
        onConfirm={start}
      />
    </>
  );
}

interface DeliveryDrawerProps {
  id: string;
  endpointNames: Map<string, string>;
  canStep: (by: 1 | -1) => boolean;
  onStep: (by: 1 | -1) => void;
  onClose: () => void;
}

export function DeliveryDrawer({ id, endpointNames, canStep, onStep, onClose }: DeliveryDrawerProps): ReactNode {
  const t = useTranslations("deliveries");
  const types = useTranslations("eventTypes");
  const query = useRead<DeliveryView>(`/deliveries/${id}`, undefined, {
    refetchInterval: ({ state }) => (state.data?.status === "pending" || state.data?.status === "held") && LIVE_MS,
  });

  const olderButton = useRef<HTMLButtonElement>(null);

  function handleKeyDown(event: KeyboardEvent): void {
    const by = KEY_STEPS[event.key];
    // In a block of code the arrows scroll it.
    if (!by || event.altKey || event.metaKey || event.shiftKey || event.target instanceof HTMLPreElement) return;
    event.preventDefault();
    // What has the focus may leave with this delivery, and the keys must still reach the drawer.
    olderButton.current?.focus();
    if (canStep(by)) onStep(by);
  }

  const stepButton = (by: 1 | -1, name: "newer" | "older", icon: ReactNode): ReactNode => (
    <Button
      variant="ghost"
      size="icon"
      aria-label={t(name)}
      title={t(name)}
      ref={by === 1 ? olderButton : undefined}
      data-autofocus={by === 1 || undefined}
      disabledReason={canStep(by) ? undefined : t("noFurther")}
      onClick={() => onStep(by)}
    >
      {icon}
    </Button>
  );

  return (
    <Drawer
      open
      onClose={onClose}
      onKeyDown={handleKeyDown}
      title={query.data ? types(`${query.data.type}.name`) : t("one")}
      description={<span className="font-mono text-xs whitespace-nowrap">{id}</span>}
      actions={
        <>
          {stepButton(-1, "newer", <ChevronUp aria-hidden />)}
          {stepButton(1, "older", <ChevronDown aria-hidden />)}
        </>
      }
      footer={query.data && <ReplayButton delivery={query.data} />}
    >
      <QueryView query={query} describeError={describeRefusal}>
        {(delivery) => (
          <DeliveryDetails key={id} delivery={delivery} endpointName={endpointNames.get(delivery.endpoint_id)} />
        )}
      </QueryView>
    </Drawer>
  );
}
