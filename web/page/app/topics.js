/** @file What the server tells a page. src/board/ writes it; this file has only types. */

/** @import { Color } from "../placement.js" */
/** @import { Game as ReviewedGame } from "../reviewed.js" */

/** @typedef {"play" | "analyse" | "review" | "solve"} ViewName */
/** @typedef {[string, string]} Way From a square to a square. */

/** @typedef {{fen: string, last: Way | null, check: string | null}} Frame */

/**
 * @typedef {object} Notes
 * @property {string} [san] The root has none.
 * @property {number} [ply] Before the move. White's are even.
 * @property {number[]} [glyphs]
 * @property {string} [introduction]
 * @property {string} [comment]
 */

/** @typedef {Frame & Notes & {id: number, parent: number | null}} TreeNode */
/** @typedef {{uci: string, san: string, share: number}} BookMove */

/** @typedef {{isComputer: boolean, captures: string, lead: number}} Player */

/**
 * @typedef {object} Game
 * @property {number} plies
 * @property {boolean} isFresh The person has yet to make a move in it.
 * @property {Color} turn
 * @property {string[] | null} legal
 * @property {string[] | null} premoves
 * @property {Record<Color, Player>} players
 * @property {Color | "both" | "none"} computer
 * @property {{text: string, result: string} | null} ending
 * @property {boolean} isThinking
 * @property {boolean} isPaused
 * @property {boolean} offersDraw
 * @property {string} level
 * @property {string} strength A rating, or else the level.
 * @property {string} levelInWords
 * @property {string} clock
 * @property {string | null} practice
 */

/** @typedef {{time: number, countsDown: boolean, isRunning: boolean, movesToGo: number | null}} Dial */

/**
 * @typedef {object} Thoughts
 * @property {number} depth
 * @property {number} nodes
 * @property {string} stage
 * @property {string | null} trying
 * @property {{score: string, wdl: number[] | null, moves: string}[]} lines
 */

/**
 * @typedef {object} Setting
 * @property {string} name
 * @property {"button" | "check" | "number" | "choice" | "text"} kind
 * @property {string} help
 * @property {string[]} [values]
 * @property {number} [min]
 * @property {number} [max]
 */

/** @typedef {{word: string, argument: string, meaning: string}} Level */

/**
 * @typedef {object} Place The node in hand.
 * @property {number} id
 * @property {string[]} legal
 * @property {BookMove[]} book
 * @property {string | null} opening
 * @property {string | null} outcome
 * @property {number | null} share White's points in percent, if the game is over.
 * @property {boolean} isVariation
 * @property {boolean} canRestore
 * @property {boolean} isEngineOn
 * @property {number} lines
 * @property {Color} bottom
 */

/** @typedef {{score: string, share: number, squares: Way, uci: string[], san: string[]}} Line */
/** @typedef {{node: number, ply: number, depth: number | null, speed: number | null, lines: Line[]}} Lines */

/**
 * @typedef {object} Review
 * @property {number} number Tells a new game from a newer draft.
 * @property {string} title
 * @property {Color | null} player
 * @property {number} share Of the work that is done.
 * @property {boolean} hasMistakes
 * @property {ReviewedGame | null} game
 */

/**
 * @typedef {object} Trial A second try at a move.
 * @property {[number, number]} place The mistake's number, and that of all.
 * @property {Color} turn
 * @property {string} fault
 * @property {Frame} before
 * @property {Way} mistake
 * @property {string[]} legal
 * @property {string | null} clue The square of the man that should move.
 * @property {{squares: Way, line: string} | null} answer
 * @property {Frame | null} tried
 * @property {{isGood: boolean, text: string, line: string | null, refutation: Way | null} | null} judgement
 */

/** @typedef {Frame & {san: string}} Step */

/**
 * @typedef {object} Task
 * @property {undefined} [refusal]
 * @property {string} title
 * @property {string[]} notes
 * @property {string} demand
 * @property {string | null} stipulation
 * @property {Frame} diagram
 * @property {Color} bottom
 * @property {boolean} isCooperative
 * @property {boolean} isSolving
 * @property {Step[]} played
 * @property {string | null} fen Where the person may move.
 * @property {string[] | null} legal
 * @property {"start" | "judging" | "right" | "wrong" | "solved"} standing
 */

/** @typedef {{heading?: string, depth?: number, steps?: Step[]}} Row */

/**
 * @typedef {object} State A view's topics are there once the server has answered `look`.
 * @property {{levels: Level[], preferences: Setting[], options: Setting[]}} catalogue
 * @property {Record<string, string>} settings
 * @property {Game} game
 * @property {{frames: (Frame & Notes)[], opening: string | null}} moves
 * @property {Record<Color, Dial>} clocks
 * @property {Thoughts | null} thoughts
 * @property {{title: string, result: string | null, nodes: TreeNode[]}} tree
 * @property {Place} node
 * @property {Lines} lines
 * @property {Review | null} review
 * @property {Trial | null} [trial]
 * @property {string[]} problems
 * @property {(Task | {refusal: string}) & {index: number, count: number}} problem
 * @property {{verdict: string, rows: Row[]} | null} solution
 */

/**
 * @typedef {object} News Told once.
 * @property {string} [text]
 * @property {boolean} [isWarning]
 * @property {string} [advice] On the position of the game.
 * @property {Way[]} [arrows]
 * @property {string | null} [sound]
 * @property {string} [speech]
 * @property {boolean} [isImportant]
 */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {string} topic It can be shown once the state has this.
 * @property {(changed: Set<string>) => void} update Given the names of the topics that are new.
 * @property {(key: string) => (() => unknown) | undefined} actionOf
 * @property {(event: KeyboardEvent) => void} [handleKey] For a key that has no action.
 * @property {(news: News) => void} [hear]
 */

export {};
