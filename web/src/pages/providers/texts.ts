import { texts } from "../../i18n/texts.ts";

export const t = texts({
  create: ["New provider", "Nový poskytovatel", "Nový poskytovateľ"],
  access: ["Access", "Přístup", "Prístup"],
  redirect: ["Redirect URI", "URI pro přesměrování", "URI na presmerovanie"],
  empty: [
    "There are no providers. With one, people sign in with their company's OpenID Connect accounts.",
    "Nejsou žádní poskytovatelé. S poskytovatelem se lidé přihlašují firemními účty přes OpenID Connect.",
    "Nie sú žiadni poskytovatelia. S poskytovateľom sa ľudia prihlasujú firemnými účtami cez OpenID Connect.",
  ],
});

export const labels = texts({
  issuer: ["Issuer", "Vydavatel", "Vydavateľ"],
  clientId: ["Client ID", "ID klienta", "ID klienta"],
  clientSecret: ["Client secret", "Tajemství klienta", "Tajomstvo klienta"],
  clientAuth: ["Client authentication", "Ověření klienta", "Overenie klienta"],
  label: ["Label", "Popisek", "Popis"],
  scopes: ["Scopes", "Rozsahy", "Rozsahy"],
  roles: ["Role rules", "Pravidla rolí", "Pravidlá rolí"],
  claim: ["Claim", "Údaj (claim)", "Údaj (claim)"],
  value: ["Value", "Hodnota", "Hodnota"],
});

export const hints = texts({
  clientAuth: [
    "How the secret is sent to the provider",
    "Jak se tajemství posílá poskytovateli",
    "Ako sa tajomstvo posiela poskytovateľovi",
  ],
  label: [
    "On the sign-in page; the default is its name",
    "Na přihlašovací stránce; výchozí je název",
    "Na prihlasovacej stránke; predvolený je názov",
  ],
  scopes: ["Asked for besides `openid`", "Žádají se navíc k `openid`", "Žiadajú sa navyše k `openid`"],
  roles: [
    "For users with no role of their own: the first that fits",
    "Pro uživatele bez vlastní role: platí první, které vyhoví",
    "Pre používateľov bez vlastnej roly: platí prvé, ktoré vyhovie",
  ],
  claim: [
    "Its name, or a path such as `realm_access.roles`",
    "Název, nebo cesta jako `realm_access.roles`",
    "Názov alebo cesta ako `realm_access.roles`",
  ],
  value: [
    "What the claim must be, or its list must hold",
    "Čemu se údaj musí rovnat, nebo co musí obsahovat",
    "Čomu sa údaj musí rovnať alebo čo musí obsahovať",
  ],
});
