import type { ReactNode } from "react";
import { Modal, type ModalProps } from "./modal";

export function Drawer(props: ModalProps): ReactNode {
  return (
    <Modal
      {...props}
      className="m-0 ml-auto h-dvh max-h-none w-full max-w-none motion-safe:animate-slide sm:max-w-2xl sm:border-l"
    />
  );
}
