import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Modal, type ModalProps } from "./modal";

export function Dialog({ wide, ...props }: ModalProps & { wide?: boolean }): ReactNode {
  return (
    <Modal
      {...props}
      className={clsx(
        "m-auto max-h-[calc(100dvh-2rem)] w-[calc(100%-2rem)] rounded-2xl border motion-safe:animate-rise",
        wide ? "max-w-2xl" : "max-w-md",
      )}
    />
  );
}
