import type { Me, Role } from "@millrace/sdk/api";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** The node decides. These only keep the page from offering, or asking for, what it would refuse. */
const ABILITIES = {
  administer: ["admin"],
  operate: ["admin", "operator"],
  start: ["admin", "operator", "trigger"],
  watch: ["admin", "operator", "viewer"],
} satisfies Record<string, Role[]>;

export type Ability = keyof typeof ABILITIES;

export const may = ({ role }: Me, ability: Ability): boolean => (ABILITIES[ability] as Role[]).includes(role);

export const MeContext = createContext<Me | undefined>(undefined);

export function useMe(): Me {
  const me = useContext(MeContext);
  if (!me) throw new Error("useMe needs a MeContext above it");
  return me;
}

export const useMay = (ability: Ability): boolean => may(useMe(), ability);
