"""Hold objcload's answers to what apps/api_report.m printed in the same process."""

from support.answers import records


class ApiReport:
    def __init__(self, output):
        self.output = output
        self.classes = {name: rest for name, *rest in records(output, "class")}
        assert "Truck" in self.classes, output

    def of(self, kind, name):
        return [tuple(rest) for owner, *rest in records(self.output, kind) if owner == name]

    def addresses(self, kind):
        return dict(records(self.output, kind))

    def check_class(self, row):
        name = row["name"]
        identity = [row["address"], row["metaclass"]["address"], row["superclass"] or ""]
        assert [*identity, str(row["instance_size"])] == self.classes[name]
        ivars = [(ivar["name"], ivar["encoding"], str(ivar["offset"])) for ivar in row["ivars"]]
        assert ivars == self.of("ivar", name)
        assert methods_of(row) == self.of("method", name)
        assert properties_of(row) == self.of("property", name)
        assert [(protocol,) for protocol in row["protocols"]] == self.of("adopts", name)


def methods_of(row):
    return [(method["name"], method["imp"], method["types"]) for method in row["methods"]]


def properties_of(row):
    return [
        ("+" if each["class_property"] else "-", each["name"], each["attributes"])
        for each in row["properties"]
    ]
