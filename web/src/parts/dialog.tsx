import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { words } from "../i18n/words.ts";
import { useAction } from "../live/use-action.ts";
import { Failure } from "./failure.tsx";

export interface DialogProps {
  title: string;
  confirm: string;
  destructive?: boolean;
  change(api: Api): Promise<unknown>;
  onClose(): void;
  wide?: boolean;
  /** There is nothing to confirm yet. */
  unready?: boolean;
  /** A function is given the last failure, to show its faults at their fields. */
  children: ComponentChildren | ((error?: Error) => ComponentChildren);
}

/** Asks before a change. If the change fails, it stays open and says why. */
export function ActionDialog({
  title,
  confirm,
  destructive,
  wide,
  unready,
  change,
  onClose,
  children,
}: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function submit(event: Event): void {
    event.preventDefault();
    // A dialog may stand inside another form.
    event.stopPropagation();
    action.run((api) => change(api).then(close));
  }

  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {typeof children === "function" ? children(action.error) : children}
        <Failure error={action.error} />
        <div class="buttons">
          <button type="button" onClick={close}>
            {words.back}
          </button>
          <button
            type="submit"
            class={destructive ? "destructive" : "primary"}
            disabled={unready}
            aria-busy={action.busy}
          >
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
