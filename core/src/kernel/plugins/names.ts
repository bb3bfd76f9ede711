export { OWN_PLUGIN, pluginOf } from "@millrace/sdk/executor/names";
