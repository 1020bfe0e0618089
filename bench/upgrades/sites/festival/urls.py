from django.conf import settings
from django.urls import include, path

urlpatterns = [path("admin/", include("wagtail.admin.urls")), path("", include(f"{settings.CORE}.urls"))]
