"""An examiner's steps through the API, from a new case to a conclusion."""

from dataclasses import dataclass

from lift_card import markup

OF_VALUE = {"value": "identification", "pattern": "left_loop"}


def numbered(features):
    return [each | {"id": number} for number, each in enumerate(features, 1)]


@dataclass
class Examiner:
    server: object
    token: str

    def get(self, path, status=200, **query):
        return self.server.get(path, token=self.token, status=status, **query).json

    def page(self, path, status=200, **query):
        return self.server.get(path, token=self.token, status=status, **query).body

    def post(self, path, status=200, **fields):
        return self.server.post_json(path, fields, token=self.token, status=status).json

    def refused(self, path, status=409, **fields):
        return self.post(path, status, **fields)["error"]["message"]

    def open_case(self, name, card, marks, **details):
        """The numbers of the case, of its image, and of those marks of the lift card."""
        case = self.post("cases", case=name, **details)["number"]
        fields = {"file": card, "exhibit": "Lift 1", "token": self.token}
        image = self.server.post(f"cases/{case}/images", **fields).json["image"]
        made = [self.post(f"images/{image}/marks", **markup(each))["mark"] for each in marks]
        return case, image, made

    def analyse(self, mark, no_search=False, **analysis):
        saved = self.post(f"marks/{mark}/analysis", analysis=OF_VALUE | analysis, version=0)
        return self.post(
            f"marks/{mark}/freeze", version=saved["version"], fast=True, no_search=no_search
        )

    def pair(self, mark, known, pairs, **comparison):
        """Saves pairs of features, as the suggestions have them."""
        now = self.get(f"marks/{mark}")
        features = {"features": numbered(each["mark"] for each in pairs), "searched": "automatic"}
        self.post(
            f"marks/{mark}/analysis", analysis=now["analysis"] | features, version=now["version"]
        )
        comparison["features"] = numbered(each["print"] for each in pairs)
        comparison["pairs"] = [{"mark": n, "print": n} for n in range(1, len(pairs) + 1)]
        version = self.get(f"marks/{mark}/comparison", print=known)["version"]
        self.post(f"marks/{mark}/comparison", print=known, comparison=comparison, version=version)

    def suggested(self, mark, known):
        return self.get(f"marks/{mark}/suggestions", print=known, fast="true")

    def conclude(self, mark, known, conclusion, **fields):
        return self.post(f"marks/{mark}/conclusion", print=known, conclusion=conclusion, **fields)

    def review(self, conclusion, pairs=(), **fields):
        """Takes the oldest review, and concludes."""
        review = self.get("reviews")["reviews"][0]["review"]
        mark = self.post(f"reviews/{review}/take")["mark"]
        [held] = self.analyse(mark)["reviews"]
        self.pair(mark, held["print"], pairs)
        return self.conclude(mark, held["print"], conclusion, **fields)
