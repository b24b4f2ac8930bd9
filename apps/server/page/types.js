// The API's answers, as far as the page reads them. openapi.json describes every field.

/** @typedef {Node|string|number|false|null|undefined} Child Only nodes and strings are shown. */
/** @typedef {Record<string, unknown>} Fields */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {angle: number, type: string, confidence?: string}} Minutia */
/** @typedef {Minutia & {id: number, confidence: string, origin: string, late?: boolean}} Feature */
/** @typedef {{mark: Minutia, print: Minutia}} PairedMinutiae */
/** @typedef {{mark: number, print: number, confidence: string, origin: string}} Pair */
/** @typedef {{from: Point, to: Point, millimetres: number}} Ruler */

/**
 * @typedef {object} ClarityMap
 * @property {number} x
 * @property {number} y
 * @property {number} cell_width
 * @property {number} cell_height
 * @property {string[]} rows
 */

/**
 * @typedef {object} Suggestions
 * @property {number} score
 * @property {number} rotation
 * @property {boolean} mirrored
 * @property {PairedMinutiae[]} pairs
 */

/**
 * @typedef {object} KnownPrint
 * @property {number} print
 * @property {string} id
 * @property {string|null} [name]
 * @property {number} position
 * @property {number} [impression]
 */

/** @typedef {KnownPrint & {rank: number, score: number, fpir: number}} Candidate */

/**
 * @typedef {object} CardPrint
 * @property {number} print
 * @property {number} record
 * @property {number} position
 * @property {number} impression
 * @property {boolean} has_image
 * @property {string} enrolled
 */

/** @typedef {{id: string, name: string|null, born: string|null, prints: CardPrint[]}} Card */

/**
 * @typedef {object} Person
 * @property {string} id
 * @property {string} collection
 * @property {Record<string, string>} metadata
 * @property {CardPrint[]} prints
 */

/**
 * @typedef {object} Review
 * @property {number} review
 * @property {string} kind
 * @property {boolean} blind
 * @property {string} queued
 * @property {boolean} held
 * @property {number|null} mark
 * @property {string|null} case
 */

/**
 * @typedef {object} Session
 * @property {string} name
 * @property {string} role
 * @property {string[]} rights
 * @property {boolean} named
 * @property {string} kind
 * @property {boolean} must_change_password
 * @property {string} version
 * @property {{body_bytes: number}} limits
 * @property {string} [secret]
 */

/**
 * @typedef {object} PictureFacts
 * @property {number} width
 * @property {number} height
 * @property {number} channels
 * @property {number} bits
 * @property {number} ppi
 * @property {number} ppi_y
 * @property {string} ppi_origin
 * @property {boolean} scale_known
 * @property {number} [prints]
 * @property {number[]} area
 * @property {number[]} [finger]
 * @property {number[][]} histogram
 * @property {string[]} adjustments
 */

/** @typedef {{file: File, path: string}} Dropped */

/**
 * @typedef {object} Analysis
 * @property {string|null} value
 * @property {string} pattern
 * @property {string} substrate
 * @property {string} development
 * @property {string} note
 * @property {Feature[]} features
 * @property {{level: number, region: Point[]}[]} clarity
 * @property {string} searched
 * @property {boolean} light_ridges
 * @property {string} mirrored
 * @property {{degrees: number, uncertainty: number}|null} orientation
 * @property {number[]} positions
 * @property {string} adjustments
 */

/**
 * @typedef {object} Comparison
 * @property {Feature[]} features
 * @property {Pair[]} pairs
 * @property {boolean} named
 * @property {string} note
 * @property {string} adjustments
 */

/**
 * @typedef {object} Opinion One examiner's conclusion.
 * @property {string} time
 * @property {string} examiner
 * @property {boolean} authenticated
 * @property {string} conclusion
 * @property {string|null} note
 * @property {boolean} blind
 * @property {{analysis: Analysis, pairs: {mark: Feature, print: Feature, confidence: string}[], adjustments: string}|null} basis
 */

/**
 * @typedef {object} Standing
 * @property {number} decision
 * @property {number|null} settles
 * @property {string} standing
 * @property {boolean} superseded
 * @property {boolean} in_dispute
 * @property {Opinion[]} verifications
 */

/** @typedef {Opinion & KnownPrint & Standing} Decision */

/**
 * @typedef {object} MarkSummary
 * @property {number} mark
 * @property {string|null} name
 * @property {number|null} case_number
 * @property {string|null} case
 * @property {string|null} exhibit
 * @property {number} image
 * @property {Point[]} region
 * @property {string|null} marked_by
 * @property {string} state
 * @property {boolean} registered
 * @property {number} waiting_hits
 */

/**
 * @typedef {object} OwnWork
 * @property {boolean} blind
 * @property {Analysis} analysis
 * @property {number} version
 * @property {string|null} frozen
 * @property {{time: string, version: number, prints: number, searched: number, collection: string|null, positions: number[]}|null} search
 * @property {Candidate[]} candidates
 * @property {KnownPrint[]} comparisons
 * @property {{review: number, kind: string, blind: boolean, print: number|null}[]} reviews
 * @property {(Candidate & {verdict: string})[]} hits
 * @property {Decision[]} decisions
 * @property {{new_hits?: number, error?: {message: string}}} [latent_search]
 */

/** @typedef {MarkSummary & OwnWork} Mark */

/**
 * @typedef {object} CaseImage
 * @property {number} image
 * @property {string|null} name
 * @property {string} sha256
 * @property {number} print
 * @property {string|null} from
 * @property {number|null} width
 * @property {number|null} height
 * @property {number|null} ppi
 * @property {Ruler|null} ruler
 * @property {MarkSummary[]} marks
 */

/**
 * @typedef {object} Case
 * @property {number} number
 * @property {string} case
 * @property {string} title
 * @property {string|null} owner
 * @property {string} note
 * @property {string} state
 * @property {string} opened
 * @property {{name: string, description: string, images: CaseImage[]}[]} exhibits
 * @property {{report: number, issued: string, author: string, sha256: string, erased: boolean}[]} reports
 */

/**
 * @typedef {object} Visit One showing of a screen.
 * @property {number[]} numbers Those in its address.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Fires when the screen is left.
 */
