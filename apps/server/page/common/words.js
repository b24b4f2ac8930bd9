// Numbers and codes in plain words.

const FINGERS = ['thumb', 'index', 'middle', 'ring', 'little'];

/**
 * By ANSI/NIST-ITL position.
 * @type {Record<number, string>}
 */
const POSITIONS = {
    0: 'Unknown finger',
    ...Object.fromEntries(FINGERS.map((finger, i) => [i + 1, `Right ${finger}`])),
    ...Object.fromEntries(FINGERS.map((finger, i) => [i + 6, `Left ${finger}`])),
    11: 'Right plain thumb',
    12: 'Left plain thumb',
    13: 'Right slap',
    14: 'Left slap',
    15: 'Both thumbs',
    20: 'Unknown palm',
    21: 'Right palm',
    22: 'Right writer’s palm',
    23: 'Left palm',
    24: 'Left writer’s palm',
    25: 'Right lower palm',
    26: 'Right upper palm',
    27: 'Left lower palm',
    28: 'Left upper palm',
};

export const NAMED_POSITIONS = Object.keys(POSITIONS).map(Number);

/** @param {number} position */
export const positionName = position => POSITIONS[position] ?? `Position ${position}`;

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
    return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** @param {number} count */
export const minutiaCount = count => counted(count, 'minutia', 'minutiae');

/** @param {number} bytes */
export const megabytes = bytes => `${Number((bytes / 2 ** 20).toPrecision(3))} MB`;

/** @param {string} time In ISO 8601, UTC. */
export const minute = time => `${time.slice(0, 16).replace('T', ' ')} UTC`;

/** @param {string} fileName */
export const stem = fileName => fileName.replace(/(?<=.)\.[^.]*$/, '');

/** @param {Minutia} minutia */
export function describeMinutia({type, x, y, angle}) {
    const kind = type === 'unknown' ? 'minutia' : type;
    return `${kind} at ${Math.round(x)}, ${Math.round(y)}, ${Math.round(angle)}°`;
}

/** The estimates are extrapolated long before this, so more digits would only impress. */
const LEAST_STATED_CHANCE = 1e-6;

/** @param {number} chance */
export function odds(chance) {
    if (chance < LEAST_STATED_CHANCE) return 'under 1 in a million';
    if (chance >= 0.95) return 'almost certain';
    if (chance > 0.15) return `about ${Math.round(chance * 10)} in 10`;
    return `about 1 in ${Number((1 / chance).toPrecision(2)).toLocaleString('en')}`;
}
