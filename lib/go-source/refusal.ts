/** The source holds something that this reader does not understand. A guessed layout would give wrong hashes. */
export class Refusal extends Error {}
