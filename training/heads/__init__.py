"""Synthetic heads with exact gaze and lids, rendered from ICT-FaceKit's meshes (MIT).

kit = load_kit(folder)  # heads.kit
picture, labels = portrait(kit, seed)  # heads.portrait: a random view of a random head
picture, labels = render(make_head(kit, 7), View(gaze_azimuth=0.3))  # heads.head, heads.render
"""
