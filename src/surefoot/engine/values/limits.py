"""Every limit on waiting for a page, in one table.

A float is a number of seconds. The page scripts get the table as `LIMITS`, with those in milliseconds.
The usual wait as a whole is the setting `settle_timeout`.
"""

# The whole wait.
PROGRESS_FACTOR = 3  # How many times longer than usual a page gets while it looks busy and goes on changing.
AFTER_PROGRESS = 2.0  # How long it gets after each such change.
LOOKS_THAT_WAIT = 2  # How many later looks at the page wait on for an answer that an action did not get.
POLL = 0.05  # How often to ask again, where no event would say that the wait is over.
FRAME_ANSWERS_WITHIN = 0.5

# A page that loads.
STRAGGLER_GRACE = 1.0  # What it still waits for gets this much longer, once it has something to show.
BUILDING = 3.0  # Its own scripts get this long.
SCRIPT_RUNS_WITHIN = 0.3
LOADING_TIMER = 0.05  # A longer timer is waited for only while there is nothing to show.
LOADING_WATCH = 60.0  # A watch that nobody ends, as when a page navigates by itself, stops costing the page.

# Timers and animations.
LONGEST_TIMER = 1.1
LONGEST_NAMED_TIMER = 10.0  # A longer one is not waited for, but up to here it may be why nothing has happened.
LONGEST_UNDO = 35.0  # Up to here, one may hold back a write so that it can be undone.
OVERDUE_TIMER = 2.0  # How long past its time a timer is still expected.
OVERDUE_TASK = 1.0  # The same for a frame, a task, a chunk of a stream, or a worker's answer.
REPEAT_WINDOW = 0.95  # A chain that repeats may be a countdown or an animation, and is followed for this long.
LONGEST_ANIMATION = 2.0  # A longer one is a progress bar or a decoration.
BAR_STILLNESS = 1.5  # A bar that stands still for this long is a measure, or a place in a wizard.
RESTYLED_WITHIN = 0.4  # A drawn tick may fade in, which settling does not wait for.
DOM_QUIET = 0.1  # In a page that ran before we came, this much stillness has to do.
LONGEST_DOM_QUIET_WAIT = 1.0

# Answers that no request stands for: on a socket, in a stream, from a worker.
SHORT_PATIENCE = 0.4  # After input that often gets none, such as typing.
WARY_PATIENCE = 1.0  # From a page that has left one out before.
LINGER = 0.6  # How long after a message another may follow, until the answer has shown its own pace.
SHORT_LINGER = 0.08
LONGEST_LINGER = 2.5
CHATTER = 3.0  # A feed that spoke by itself this recently answers nothing.
SAME_MOMENT = 0.05
SAVE_PATIENCE = 1.0  # For a write that the page sent on a timer of its own. It may be a long poll.

# Work that outlasts its step.
ANSWER_LIMIT = 30.0  # How long later steps wait for a write's answer, or for data that they would read.
LONG_POLL = 3.0  # A request that came with no input and is open for this long is one.
LONGEST_DEBOUNCE = 3.0  # Up to here, a timer that typing started is waited for before any press or read.
LONGEST_PAGE_TURN = 2.5  # Up to here, one that a press started is waited for before a read.
PAGE_TURNS_WITHIN = 1.5  # For a list that has not changed by the time that the press on its pager has settled.
LONGEST_AUTOSAVE = 35.0  # Up to here, a job gives a timer that was already running the chance to save an entry.
COUNTDOWN = 12.0  # How long a countdown beside an offer to undo is taken to last.
AFTER_TIMER = 0.3  # A request this near to a timer's time is that timer's.
AFTER_ANSWER = 0.15  # One this soon after an answer follows from it. The page gets as long to show it.
BODY_COMES_WITHIN = 0.3

# What only the browser announces.
ANNOUNCED_WITHIN = 1.0  # A popup or a download that the page has asked for.
DOWNLOAD_ECHO = 0.5  # The page may tell of a download this long after the browser has.
SOURCE_MAP = 4.0
HOT_UPDATE_FETCHES_WITHIN = 1.0  # An update to a module that the page has not loaded fetches nothing.
HOT_UPDATE_APPLIED_WITHIN = 0.15
