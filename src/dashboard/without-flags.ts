/** A message for the command line names flags, and a page has a form in their place. */
export function withoutFlags(message: string): string {
  return message
    .replace(/\. [^.]*--map .*$/, ".")
    .replace(/ for --map (\w+)/, " for the $1")
    .replace(/--dbc( FILE)?/, "its DBC file");
}
