"""The practice page at a phone's width: a first roll, its keys and fields, and its other rooms."""

from playwright.sync_api import expect

from tests.browser.page import practice_table


def test_a_newcomer_taps_to_a_roll_and_types_with_enter(tmp_path):
    with practice_table(tmp_path, "--empty", width=390) as table:
        table.type("/campaign start name: Harrow Falls")
        table.become("Wren")
        for label in ("Ready-made Lead", "Wren Calloway", "Play", "Roll", "Love", "Stubborn d8", "Roll"):
            table.press(label)
        table.shows("Stubborn")

        table.pick("roll")
        table.option("dice").fill("duty, light")
        expect(table.page.locator(".command-suggestion").first).to_be_visible()
        table.page.keyboard.press("Enter")
        table.shows("Lightning")

        table.pick("drive challenge")
        table.option("drive").click()
        expect(table.page.locator(".command-suggestion")).to_have_count(6)
        for key in ("ArrowDown", "Enter", "Enter"):
            table.press_key(key)
        table.shows("Glory")

        table.pick("wild spend")
        points = table.option("points")
        for digits in ("3", "999"):
            points.fill(digits)
            assert points.evaluate("field => field.scrollWidth <= field.clientWidth")


def test_enter_sends_once_while_suggestions_are_on_their_way(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        table.become("Wren")
        table.pick("roll")
        field, held = table.option("dice"), []

        def hold_suggestions(route):
            if "d8 d6 d4" in route.request.post_data and "autocomplete_command" in route.request.post_data:
                held.append(route)
            else:
                route.continue_()

        table.page.route("**/api/action", hold_suggestions)
        field.fill("d8 d6 d4")
        while not held:
            table.page.wait_for_event("request")
        before = table.messages.filter(has_text="d4").count()
        for _ in range(2):
            table.page.keyboard.press("Enter")
        held[0].continue_()
        table.shows("d4")
        table.type("/dice roll: 1d20")
        table.shows("d20")
        expect(table.messages.filter(has_text="d4")).to_have_count(before + 1)


def test_a_menu_does_not_keep_the_choice_made_in_the_one_before(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        table.become("GM")
        table.type("/lead import")
        table.submit("Name: Ada\nAssets\n" + "\n".join(f"Thing {letter} d6" for letter in "ABCDE"))
        table.choose("Gear", menu="Thing A")
        table.press("More questions")
        expect(table.channel.locator(".select-trigger")).to_have_text(["Distinction"], use_inner_text=True)


def test_a_menu_opens_under_a_picture(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        table.become("GM")
        for name in ("Mill", "Pond"):
            table.type(f"/map add name: {name} kind: location")
        table.type("/map show")
        table.press("One Lead's part")
        table.choose("Milo")
        table.shows("Milo Tran")


def test_threads_have_their_own_scenes_and_the_private_channel_its_own_readers(tmp_path):
    with practice_table(tmp_path, width=390) as table:
        picker = table.page.get_by_label("Go to", exact=True)
        table.go_to("Thread: The quarry")
        table.type("/contest opponent: Sheriff Dunmore dice: justice stakes: Get past")
        table.go_to("# backstage (private)")
        table.type("/roll dice: love label: A secret meeting")
        table.become("Milo")
        expect(picker.locator("option")).to_have_text(["# table", "Thread: The quarry", "Thread: The diner"])
        table.type("/history")
        expect(table.messages.last).not_to_contain_text("secret meeting")
        table.become("GM")
        table.type("/pending")
        table.channel.get_by_role("link", name="Go to it").last.click()
        table.shows("Get past")
        expect(picker.locator("option:checked")).to_have_text("Thread: The quarry")
