// What a file cannot say for itself: its format, and which of its prints is the mark.

import {post, postForFile, refusedWith, UNKNOWN_FORMAT} from './api.js';
import {dropdown, field, input} from './controls.js';
import {ask} from './dialogs.js';
import {block, make, paragraph, span} from './dom.js';
import {explain} from './notices.js';
import {withProgress} from './tasks.js';
import {thumbnail} from './thumbnails.js';
import {positionName} from './words.js';

const HEADERLESS = {
    'raw': 'Raw grey pixels',
    'iso-card': 'ISO smart-card minutiae',
    'xyt-m1': 'NBIS minutiae, M1 convention',
    'xyt': 'NBIS minutiae, its own convention',
};
/** These hold one image, and inspecting a large photograph would delay its showing. */
const SINGLE_IMAGES = ['image/jpeg', 'image/png', 'image/bmp'];

/** @typedef {{position: number}[]} Prints */

/**
 * @param {File} file
 * @returns {Promise<{source: Fields, prints: Prints}|null>}
 */
async function inspect(file) {
    /** @param {Fields} source */
    const read = async source => {
        const {prints} = await withProgress(`Reading ${file.name}`, null, options =>
            post('inspect', source, options),
        );
        return {source, prints};
    };
    let inspected = null;
    try {
        return await read({file});
    } catch (error) {
        if (!refusedWith(error, UNKNOWN_FORMAT)) throw error;
        const body = [
            paragraph('muted', explain(error)),
            field('If it has no header, its kind', dropdown('from', HEADERLESS)),
            field('Width and height, for raw pixels', input('size', {placeholder: '800x750'})),
        ];
        await ask(
            {title: 'What kind of file is this?', verb: 'Open', body},
            async ({from, size}) => {
                inspected = await read({
                    file,
                    from,
                    size: from === 'raw' ? size.replace(/\s*[x×]\s*/i, 'x') : null,
                });
            },
        );
    }
    return inspected;
}

/**
 * @param {File} file
 * @returns {Promise<Fields|null>} The fields that name one print of it, or null if the user gave up.
 */
export async function choosePrint(file) {
    if (SINGLE_IMAGES.includes(file.type)) return {file};
    const inspected = await inspect(file);
    if (!inspected || inspected.prints.length === 1) return inspected?.source ?? null;
    const {source, prints} = inspected;
    const tiles = prints.map(({position}, i) =>
        make(
            'label',
            {className: 'tile'},
            input('print', {type: 'radio', value: `${i + 1}`, checked: i === 0}),
            thumbnail(() => postForFile('convert', {...source, print: i + 1, to: 'png'}), 'large'),
            make('b', {}, `Image ${i + 1}`),
            span('muted', positionName(position)),
        ),
    );
    let chosen = null;
    const question = {
        title: `Which image of ${file.name}?`,
        verb: 'Open',
        size: prints.length > 3 ? 'wide' : 'medium',
        body: [block('tiles', ...tiles)],
    };
    await ask(question, ({print}) => (chosen = {...source, print}));
    return chosen;
}
