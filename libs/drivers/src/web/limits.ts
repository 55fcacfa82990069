/** The most that is read in one piece from a browser or a server. */
export const maxMessageBytes = 50_000_000;

export const tooLarge = `larger than the limit of ${maxMessageBytes / 1e6} MB`;
