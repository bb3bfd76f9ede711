import type { VNode } from "preact";
import { link } from "../shell/route.ts";

export const JobLink = ({ id }: { id: string }): VNode => <a href={link("jobs", id)}>#{id}</a>;
