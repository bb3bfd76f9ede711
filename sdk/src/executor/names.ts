/** `shop` in `shop.invoice`. */
export const pluginOf = (offered: string): string => offered.split(".", 1)[0] as string;

/** The plugin that the product's own activities are named for. */
export const OWN_PLUGIN = "system";
