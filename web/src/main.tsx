import { render } from "preact";
import { App } from "./shell/app.tsx";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/tables.css";
import "./styles/layout.css";
import "./shell/shell.css";

render(<App />, document.getElementById("app") as HTMLElement);
