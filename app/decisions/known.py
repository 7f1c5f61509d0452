"""What follows from the decisions, through chains. Asking it again would only invite a contradiction."""

from collections import defaultdict
from collections.abc import Mapping

from badgelink.app.decisions.questions import Question
from badgelink.assets.store.claims import Claim


class Known:
    def __init__(self) -> None:
        self._joined: dict[str, set[str]] = {}
        self._apart: defaultdict[str, set[str]] = defaultdict(set)
        self._owned_scans: set[int] = set()
        self._ruled_out: set[tuple[int, str]] = set()

    def learn(self, claim: Claim, person_of: Mapping[int, str]) -> set[str] | set[int]:
        """Returns the people, or the scan, whose questions this may settle."""
        left, right = ({person_of[key] for key in side if key in person_of} for side in (claim.left, claim.right))
        if claim.kind == "scan":
            if claim.is_same and right:
                self._owned_scans |= claim.left
            self._ruled_out |= {(scan_key, person) for scan_key in claim.left for person in right}
            return set(claim.left)
        touched = {member for person in left | right for member in self._group(person)}
        if claim.is_same:
            self._joined |= dict.fromkeys(touched, touched)
        else:
            for people, others in ((left, right), (right, left)):
                for person in people:
                    self._apart[person] |= others
        return touched

    def settles(self, question: Question) -> bool:
        left, right = question.left_id, question.right_id
        if question.kind == "scan":
            return question.left_key in self._owned_scans or (question.left_key, right) in self._ruled_out
        # Somebody apart from themselves is waiting to be split, and cannot be asked about as one person.
        if any(person in self._apart.get(person, ()) for person in (left, right)):
            return True
        others = self._group(right)
        return left in others or any(not others.isdisjoint(self._apart.get(each, ())) for each in self._group(left))

    def _group(self, person: str) -> set[str]:
        return self._joined.get(person) or {person}
