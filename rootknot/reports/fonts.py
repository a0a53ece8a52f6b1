"""Find fonts for the user's names, in whatever script."""

_USUAL_FONT = "DejaVu Sans"  # matplotlib brings it


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The usual font, then those of this computer with letters that it lacks; and what none has."""
    from matplotlib import font_manager

    def letters_in(path: str) -> set[int]:
        return set(font_manager.get_font(path).get_charmap())

    fonts, lacking = (
        [_USUAL_FONT],
        set(map(ord, text)) - letters_in(font_manager.findfont(_USUAL_FONT)),
    )
    # matplotlib's own list is a cache, without the fonts that were installed after it was made.
    for path in sorted(font_manager.findSystemFonts()) if lacking else ():
        try:
            if found := lacking & letters_in(path):
                font_manager.fontManager.addfont(path)
                fonts.append(font_manager.get_font(path).family_name)
                lacking -= found
        except (RuntimeError, OSError):  # a font that FreeType cannot scale
            continue
        if not lacking:
            break
    return fonts, set(map(chr, lacking))
