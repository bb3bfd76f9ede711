import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Api } from "../api/client.ts";
import { useAction } from "../live/use-action.ts";
import { Failure } from "./failure.tsx";

interface Props {
  title: string;
  confirm: string;
  destructive?: boolean;
  change(api: Api): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** Asks before a change. If the change fails, it stays open and says why. */
export function ActionDialog({ title, confirm, destructive, change, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function submit(event: Event): void {
    event.preventDefault();
    action.run((api) => change(api).then(close));
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <Failure error={action.error} />
        <div class="buttons">
          <button type="button" onClick={close}>
            Back
          </button>
          <button type="submit" class={destructive ? "destructive" : "primary"} aria-busy={action.busy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
