"""What a user can say about how their files are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

USUAL_NAMES: Mapping[str, tuple[str, ...]] = {
    key: (key, *others.split())
    for key, others in {
        "comment_id": "msg_id_child child_id reply_id id message_id msg_id utterance_id post_id",
        "parent_id": "msg_id_parent parent_comment_id parent_post_id parent_message_id parent "
        "reply_to reply_to_id in_reply_to in_reply_to_id",
        "thread_id": "link_id submission_id conversation_id discussion_id thread root",
        "community": "subreddit meta.subreddit subreddit_name forum",
        "author": "author_child child_author reply_author username user speaker "
        "author_id user_id author_name screen_name",
        "author_name": "screen_name username",
        "created_at": "created_utc timestamp datetime created posted_at created_time date time",
        "clock": "time",
        "exact_time": "",
        "retrieved_at": "retrieved_on retrieved_utc",
        "body": "body_child child_body child_text reply_body reply_text text comment_body "
        "comment_text content message comment reply",
        "title": "",
        "selftext": "",
        "parent_author": "author_parent parent_user parent_username",
        "parent_body": "body_parent parent_text text_parent",
        "parent_created_at": "parent_created_utc parent_timestamp parent_datetime parent_time "
        "datetime_parent",
        "label": "stance stance_label",
        "p_disagree": "",
        "p_neutral": "",
        "p_agree": "",
    }.items()
}
"""Each column that polar reads, and the names that it is recognised by, best first."""

COLUMN_KEYS = tuple(USUAL_NAMES)
ID_KEYS = ("comment_id", "parent_id", "thread_id", "author", "parent_author")

MAX_RECORD_BYTES = 2_000_000


@dataclass(frozen=True)
class ReadOptions:
    """Settings that apply to every file of a study.

    Attributes:
        columns: The file's own name for any of ``COLUMN_KEYS``. An empty name ignores the column.
        date_format: ``"day-first"``, ``"month-first"`` or a ``strptime`` pattern.
        quoted: Whether a quotation mark can enclose a field of a CSV or TSV file.
        communities: Those to keep, in any letter case. Empty keeps all. A file without a
            community column is always kept.
        bots: Authors to mark as bots, in any letter case, besides AutoModerator and
            ``*-ModTeam``.
        key: The secret behind the pseudonyms. ``None`` keeps the real names.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    date_format: str | None = None
    quoted: bool = True
    communities: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    key: bytes | None = field(default=None, repr=False)
