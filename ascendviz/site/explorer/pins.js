// The pinned spot of a picture, as text for a link: its key, and which of the spots with that key it is.
// Unlike its number among all spots, that still holds when a later release draws more or less.

/** @import { Player } from "../../render/js/player.js" */

const NONE = "none";

/**
 * Returns nothing if the pin is where the picture itself puts it.
 * @param {Player} player
 */
export function pinOf({ pointer: { spots, pinned, firstPinned } }) {
  if (pinned === firstPinned) return undefined;
  return pinned ? `${pinned.key ?? ""}@${spots.filter(({ key }) => key === pinned.key).indexOf(pinned)}` : NONE;
}

/**
 * @param {Player} player
 * @param {string | undefined} pin
 */
export function setPin(player, pin) {
  const { spots } = player.pointer;
  const [, wanted, number] = pin?.match(/^(.*)@(\d+)$/) ?? [];
  const spot =
    pin === undefined ? player.pointer.firstPinned : spots.filter(({ key }) => (key ?? "") === wanted)[Number(number)];
  if ((spot ?? null) !== player.pointer.pinned) player.pin(spot ?? null);
}
