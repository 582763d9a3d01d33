"""What both parts of the REST API answer alike."""

from ninja import Field, Schema


class Error(Schema):
    code: str
    message: str


class Shares(Schema):
    borrowed: float
    quoted: float
    own: float
    original: float = Field(description="Only unverified, unless the state is `complete`.")


ERRORS = {frozenset((401, 403, 404, 409, 413, 422, 429)): Error}
