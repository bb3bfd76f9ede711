import type { ComponentType, FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { translate } from "../i18n/texts.ts";

/** A component whose code is fetched when it is first drawn: `lazy(() => import("./page.tsx"))`. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): FunctionComponent<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return (props) => {
    const [outcome, setOutcome] = useState<"loaded" | "failed">();
    useEffect(() => {
      load().then(
        (module) => {
          Loaded = module.default;
          setOutcome("loaded");
        },
        () => setOutcome("failed"),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    if (outcome !== "failed") return null;
    return (
      <p class="notice broken" role="alert">
        {translate([
          "This part of the page could not be loaded: the node is down, or has been upgraded. Reload the page.",
          "Tuto část stránky se nepodařilo načíst: uzel neběží, nebo byl aktualizován. Načtěte stránku znovu.",
          "Túto časť stránky sa nepodarilo načítať: uzol nebeží alebo bol aktualizovaný. Načítajte stránku znova.",
        ])}
      </p>
    );
  };
}
