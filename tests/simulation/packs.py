from mcp_npc_tasks.world.load import load_world


def pack(folder, items="Rope,40\n", toml=""):
    """With no NPCs, a Quartermaster sells every item."""
    (folder / "items.csv").write_text(f"name,price\n{items}", encoding="utf-8")
    figures = f"{toml}\n[budget]\nlow = 1000\nhigh = 3000\n"
    (folder / "world.toml").write_text(figures, encoding="utf-8")
    return load_world(folder)
