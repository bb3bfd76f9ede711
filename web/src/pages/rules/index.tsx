import type { VNode } from "preact";
import { NEW, type Route } from "../../shell/route.ts";
import { RuleList } from "./rule-list.tsx";
import { NewRulePage, RulePage } from "./rule-page.tsx";
import "./rules.css";

export default function Rules({ path: [name, tab], query }: Route): VNode {
  if (!name) return <RuleList query={query} />;
  return name === NEW ? <NewRulePage /> : <RulePage name={name} tab={tab} />;
}
