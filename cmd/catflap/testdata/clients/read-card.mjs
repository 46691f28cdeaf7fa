// Reads a card with two libraries that are not ours, and prints what they found.
import { readFileSync } from "node:fs";
import { CCardLib } from "@risuai/ccardlib";
import utils from "character-card-utils";

const card = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { name, character_book: book } = utils.v2.parse(card).data;
const entries = book.entries.map((entry) => [entry.keys, entry.secondary_keys, entry.content]);
console.log(JSON.stringify([CCardLib.character.check(card), name, book.name, entries]));
