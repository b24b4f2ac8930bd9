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
export const TEN_FINGERS = NAMED_POSITIONS.slice(1, 11);

/** @param {number} position Fingers have the examiners' numbers, 1 to 10. */
export function positionName(position) {
    const name = POSITIONS[position] ?? `Position ${position}`;
    return TEN_FINGERS.includes(position) ? `${name} (${position})` : name;
}

/** @type {Record<number, string>} By ANSI/NIST-ITL impression type. */
const IMPRESSIONS = {0: 'plain', 1: 'rolled', 2: 'plain', 3: 'rolled'};

/** @param {{position: number, impression?: number}} print */
export function printName({position, impression = -1}) {
    return [positionName(position), IMPRESSIONS[impression]].filter(Boolean).join(', ');
}

/** @param {{id: string|null, name?: string|null}} person */
export const personName = ({id, name}) => (name ? `${name} (${id})` : (id ?? 'An expunged person'));

/** @type {Record<string, string>} */
export const MARK_STATES = {
    analysis: 'In analysis',
    no_value: 'No value',
    comparison: 'In comparison',
    verification: 'Awaiting verification',
    dispute: 'In dispute',
    identified: 'Identified',
    solved: 'Solved, not verified',
};

/** @param {string} code Such as `left_loop`. */
export const spelled = code => code[0].toUpperCase() + code.slice(1).replaceAll('_', ' ');

/** @param {string} message The server's start in lower case, but so may the name of a file. */
export const sentence = message =>
    message.replace(/^[a-z](?=[a-z]* )/gm, letter => letter.toUpperCase());

/** @param {string[]} codes As the options of a control. */
export const spelledOut = codes => Object.fromEntries(codes.map(code => [code, spelled(code)]));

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

/** @param {Minutia} feature */
export function describeFeature({type, x, y, angle}) {
    const kind = type === 'unknown' ? 'Minutia' : spelled(type);
    return `${kind} at ${Math.round(x)}, ${Math.round(y)} · ${Math.round(angle)}°`;
}

/**
 * The estimate is rough and easily misquoted, so only its order is given, and none below 1 in 1,000.
 * @param {number} fpir
 * @param {string} trials
 */
export function nonMateRate(fpir, trials = 'searches') {
    const bound = [1000, 100, 10].find(each => fpir < 1 / each);
    return bound
        ? `Non-mates score this in under 1 in ${bound.toLocaleString('en')} ${trials}`
        : 'Non-mates often score this';
}

/**
 * Reads a decimal point or comma, and refuses the ambiguous "1,000".
 * @param {string} text
 */
export function decimal(text) {
    if (!/^\d*[.,]?\d+$/.test(text) || /^[1-9]\d{0,2},\d{3}$/.test(text))
        throw new Error(`Write the number like 1000 or 12.5, not “${text}”.`);
    return Number(text.replace(',', '.'));
}
