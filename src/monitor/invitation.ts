/** What lets the phone app into a fleet. The token begins with the vehicle's id. */
export interface Invitation {
  gateway: string;
  token: string;
}

/** Where a gateway serves the app. */
export const APP_PATH = "app/";

/** The token is in the fragment, which a browser sends to no server. */
export function joiningLink(invitation: Invitation): string {
  return `${invitation.gateway}${APP_PATH}#settings?${new URLSearchParams({ ...invitation })}`;
}

export function invitationIn(query: URLSearchParams): Invitation | undefined {
  const [gateway, token] = [query.get("gateway") ?? "", query.get("token") ?? ""];
  return /^https?:\/\/[^\s/@]+\/(\S*\/)?$/.test(gateway) && /^[\w-]+\.[\w-]+$/.test(token)
    ? { gateway, token }
    : undefined;
}
