import type { IconNode } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { useAction } from "../live/use-action.ts";
import { ActionDialog, type DialogProps } from "./dialog.tsx";
import { Failure } from "./failure.tsx";
import { Icon } from "./icon.tsx";

interface Looks {
  label: string;
  /** In a row of a list: what it acts on. The button is then small, and its name for a screen reader has both. */
  of?: string;
  icon?: IconNode;
  primary?: boolean;
}

export function Button({
  label,
  of,
  icon,
  primary,
  busy,
  asks,
  onClick,
}: Looks & { busy?: boolean; asks?: boolean; onClick(): void }): VNode {
  return (
    <button
      type="button"
      class={`${primary ? "primary" : ""} ${of ? "small" : ""}`}
      aria-label={of && `${label} ${of}`}
      aria-busy={busy}
      onClick={onClick}
    >
      {icon && <Icon of={icon} />}
      {asks ? `${label}…` : label}
    </button>
  );
}

/** Makes a change at once: only for one that is easy to undo. */
export function ActionButton({ change, ...looks }: Looks & { change(api: Api): Promise<unknown> }): VNode {
  const action = useAction();
  return (
    <>
      <Button {...looks} busy={action.busy} onClick={() => action.run(change)} />
      <Failure error={action.error} />
    </>
  );
}

/** Opens a dialog that has a state of its own. */
export function DialogButton({ dialog, ...looks }: Looks & { dialog(close: () => void): VNode }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...looks} asks onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}

/** Asks before it makes a change. Its children say what the change will do. */
export function ConfirmButton({ label, of, icon, primary, ...question }: Looks & Omit<DialogProps, "onClose">): VNode {
  return (
    <DialogButton
      {...{ label, of, icon, primary }}
      dialog={(close) => <ActionDialog {...question} onClose={close} />}
    />
  );
}
