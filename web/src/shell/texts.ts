import { texts } from "../i18n/texts.ts";

export const t = texts({
  menu: ["Menu", "Nabídka", "Ponuka"],
  pages: ["Pages", "Stránky", "Stránky"],
  connecting: ["Connecting", "Připojování", "Pripájanie"],
  live: ["Live", "Živě", "Naživo"],
  stale: ["Stale", "Neaktuální", "Neaktuálne"],
  lostAt: (time: string) => [
    `The connection to the node was lost at ${time}, so this page may be out of date. Reconnecting…`,
    `Spojení s uzlem se přerušilo v ${time}, takže stránka nemusí být aktuální. Připojuje se znovu…`,
    `Spojenie s uzlom sa prerušilo o ${time}, takže stránka nemusí byť aktuálna. Pripája sa znova…`,
  ],
  noPage: [
    "There is no page at this address",
    "Na této adrese žádná stránka není",
    "Na tejto adrese nie je žiadna stránka",
  ],
  forAdmins: ["This page is for admins", "Tato stránka je jen pro správce", "Táto stránka je len pre správcov"],
  notForRole: [
    "This page is not for your role",
    "Tato stránka není pro vaši roli",
    "Táto stránka nie je pre vašu rolu",
  ],
  language: ["Language", "Jazyk", "Jazyk"],
  theme: ["Theme", "Vzhled", "Vzhľad"],
  system: ["System", "Systém", "Systém"],
  light: ["Light", "Světlý", "Svetlý"],
  dark: ["Dark", "Tmavý", "Tmavý"],

  signIn: ["Sign in", "Přihlásit se", "Prihlásiť sa"],
  signOut: ["Sign out", "Odhlásit se", "Odhlásiť sa"],
  signInTo: ["Sign in to Millrace", "Přihlášení do Millrace", "Prihlásenie do Millrace"],
  signInWith: (label: string) => [`Sign in with ${label}`, `Přihlásit se přes ${label}`, `Prihlásiť sa cez ${label}`],
  userName: ["Name", "Jméno", "Meno"],
  useToken: ["Use the token", "Použít token", "Použiť token"],
  tokenHint: [
    "Or open the link that `millrace sign-in` prints, or paste a token, such as the one in `data/admin-token`.",
    "Nebo otevřete odkaz, který vypíše `millrace sign-in`, či vložte token, například ten z `data/admin-token`.",
    "Alebo otvorte odkaz, ktorý vypíše `millrace sign-in`, či vložte token, napríklad ten z `data/admin-token`.",
  ],
  wrongToken: [
    "This node does not accept that token. Check that you copied all of it, and that it is this node's.",
    "Uzel tento token nepřijímá. Ověřte, že jste jej zkopírovali celý a že patří tomuto uzlu.",
    "Uzol tento token neprijíma. Overte, že ste ho skopírovali celý a že patrí tomuto uzlu.",
  ],
  providerFailed: [
    "The sign-in at the provider did not succeed. Try again; an admin finds the cause in the audit.",
    "Přihlášení u poskytovatele se nezdařilo. Zkuste to znovu; příčinu najde správce v auditu.",
    "Prihlásenie u poskytovateľa sa nepodarilo. Skúste to znova; príčinu nájde správca v audite.",
  ],
  noAccess: [
    "The provider knows you, but you have no access here. Ask an admin for a role.",
    "Poskytovatel vás zná, ale sem nemáte přístup. Požádejte správce o roli.",
    "Poskytovateľ vás pozná, ale sem nemáte prístup. Požiadajte správcu o rolu.",
  ],
  ended: [
    "Your session has ended. Sign in again.",
    "Vaše relace skončila. Přihlaste se znovu.",
    "Vaša relácia sa skončila. Prihláste sa znova.",
  ],
});
