// Whose prints the files of an intake hold, and how they are read.

import {dropdown, field, input} from '../common/controls.js';
import {make} from '../common/dom.js';
import {may} from '../common/session.js';
import {NAMED_POSITIONS, positionName} from '../common/words.js';

/** Its controls are named for the fields of `enroll`, but for `source`. */
export function optionsForm() {
    const source = dropdown('source', {
        typed: 'Typed here',
        name: 'The file’s name',
        folder: 'The file’s folder',
        field: 'A Type-2 field',
    });
    const ifTaken = dropdown('if_taken', {
        refuse: 'Skip the file',
        add: 'Add to that person',
        ...(may('erase') && {replace: 'Replace their prints'}),
    });
    const person = make(
        'fieldset',
        {className: 'stack'},
        field('Id', input('id', {required: true, pattern: '.*\\S.*'})),
        field('Name', input('full_name', {placeholder: 'From the file'})),
        field('Date of birth', input('born', {type: 'date'})),
    );
    const tagField = make(
        'fieldset',
        {},
        field('Field', input('id_from', {required: true, placeholder: '2.015'})),
    );
    const positions = NAMED_POSITIONS.filter(Boolean).map(each => [`${each}`, positionName(each)]);
    const showSource = () => {
        person.hidden = person.disabled = source.value !== 'typed';
        tagField.hidden = tagField.disabled = source.value !== 'field';
        // Several files then share an id on purpose.
        ifTaken.value = ['typed', 'folder'].includes(source.value) ? 'add' : 'refuse';
    };
    source.onchange = showSource;
    showSource();
    return make(
        'form',
        {className: 'stack padded', onsubmit: event => event.preventDefault()},
        field('Id from', source),
        person,
        tagField,
        field('If the id is taken', ifTaken),
        field('Finger', dropdown('position', [['', 'From the file'], ...positions])),
        field('Resolution', input('ppi', {placeholder: 'From the file'})),
        field('Collection', input('collection', {placeholder: 'known'})),
    );
}
